package dev.tenon.storage.format.parquet.write;

import java.util.Arrays;

/** The levels or dictionary entries of a page. */
final class Numbers {
    private int[] array = new int[0];
    private int size;

    int[] array() {
        return array;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** Adds some that the caller is to fill in, and returns where they start. */
    int extend(int count) {
        if (count > array.length - size) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(size, count), array.length + array.length / 2));
        }
        size += count;
        return size - count;
    }

    void add(int number) {
        int place = extend(1);
        array[place] = number;
    }

    void addAll(int[] numbers) {
        int start = extend(numbers.length);
        System.arraycopy(numbers, 0, array, start, numbers.length);
    }
}
