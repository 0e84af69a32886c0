/**
 * Making a statement's files the content of its targets, all of them or none, and showing readers only whole versions. No
 * directory is ever replaced, only its entries, so whatever belongs to a directory stays.
 *
 * <pre>
 *   table/
 *     .tenon-2-ID/            the Staging directory
 *       attempts/             what tasks write, in private
 *       lease-1               the writer's sign of life
 *       turn-N.pending        the Journal of a Turn; renaming it to .committed or .aborted decides the outcome
 *     day=1/
 *       .tenon-2-ID.turn-N/   the turn's mark, in each folder that it changes; the files that it replaces wait in here
 *       000000_0
 * </pre>
 *
 * A Publication plans its changes, writes the journal, raises all marks, moves the old files into them and the new ones in, and
 * commits. Whoever finds a mark waits for its turn to end or, if its writer falls silent, attempts a Takeover.
 */
package dev.tenon.storage.publish;
