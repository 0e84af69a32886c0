/** What the JMH benchmarks share. Each of them is in the package of its kernel, which is not public. */
package dev.tenon.benchmark.kernels;
