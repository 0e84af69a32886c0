package dev.tenon.catalog;

/** The name of a table or a view, with its database. Both are in lower case. */
public record QualifiedName(String database, String name) {
    @Override
    public String toString() {
        return database + "." + name;
    }
}
