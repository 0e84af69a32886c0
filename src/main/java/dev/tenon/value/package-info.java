/** Single values as numbers and text: parsing, printing, decimal arithmetic, time zones and UTF-8. */
package dev.tenon.value;
