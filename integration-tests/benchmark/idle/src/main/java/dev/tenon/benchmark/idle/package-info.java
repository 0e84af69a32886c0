/** A YARN application on the plain client API whose one worker does nothing. Tenon's start is measured against it. */
package dev.tenon.benchmark.idle;
