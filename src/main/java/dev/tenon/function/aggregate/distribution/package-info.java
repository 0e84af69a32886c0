/** The aggregates that describe how a group's values are spread: percentiles, histograms and estimates of distinct values. */
package dev.tenon.function.aggregate.distribution;
