/** The catalog of what a script has defined, which lasts as long as its session. */
package dev.tenon.catalog.script;
