package dev.tenon.storage.format;

import java.util.List;
import java.util.Set;

/**
 * What a script may call a format. Several formats may share an input format, and then the SerDe decides.
 *
 * @param noun what a message calls its files
 * @param kinds what it adds to the list of what Tenon reads
 * @param words for STORED AS, in capitals. SHOW CREATE TABLE prints the first, or else the classes
 * @param serDes classes, the usual one first. Any other is recorded as {@link Table#SERDE}
 */
public record FormatNames(
        String noun,
        List<String> kinds,
        List<String> words,
        List<String> serDes,
        String inputFormat,
        Set<String> outputFormats) {
    public String word() {
        return words.get(0);
    }
}
