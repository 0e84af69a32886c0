package dev.tenon.operator.sort;

import java.util.Arrays;

/**
 * Sorts words by counting, a digit at a time from the lowest. That has no branch that depends on the data, and keys seldom have
 * more than two or three digits, where comparing would visit each word some twenty times.
 */
final class RadixSort {
    /** So that the places that are being written stay in the processor's cache. */
    private static final int DIGIT_BITS = 11;

    private static final int DIGITS = 1 << DIGIT_BITS;

    private RadixSort() {}

    /** None may be negative, and their low bits must already rise. The result may be the same array. */
    static long[] byHighBits(long[] words, int lowBits) {
        if (words.length < DIGITS) {
            Arrays.sort(words);
            return words;
        }
        long anyBits = 0;
        for (long word : words) {
            anyBits |= word;
        }
        long[] source = words;
        long[] target = new long[words.length];
        for (int shift = lowBits; shift < Long.SIZE && anyBits >>> shift != 0; shift += DIGIT_BITS) {
            distribute(source, target, shift);
            long[] sorted = target;
            target = source;
            source = sorted;
        }
        return source;
    }

    private static void distribute(long[] source, long[] target, int shift) {
        int[] next = new int[DIGITS + 1];
        for (long word : source) {
            next[digit(word, shift) + 1]++;
        }
        for (int digit = 1; digit < DIGITS; digit++) {
            next[digit] += next[digit - 1];
        }
        for (long word : source) {
            target[next[digit(word, shift)]++] = word;
        }
    }

    private static int digit(long word, int shift) {
        return (int) (word >>> shift) & (DIGITS - 1);
    }
}
