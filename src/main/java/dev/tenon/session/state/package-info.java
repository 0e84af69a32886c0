/** What lasts from one statement to the next: settings, catalogs, temporary tables and open resources. */
package dev.tenon.session.state;
