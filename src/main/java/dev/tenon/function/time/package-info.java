/** Functions of dates and times. */
package dev.tenon.function.time;
