/**
 * What lets a join on inequalities cost no more than sorting its input, and its output: an index over the rows of each key, and
 * cells by which rows that may match are brought together. Both only narrow down the candidates, and the residual decides.
 */
package dev.tenon.operator.range;
