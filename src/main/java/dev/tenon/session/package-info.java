/** Carries out statements in the client, and keeps what lasts between them. */
package dev.tenon.session;
