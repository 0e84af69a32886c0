package dev.tenon.report.html;

import java.util.Locale;
import org.apache.hadoop.http.HtmlQuoting;

/** Builds a page from templates, which are constants, and values, which are always escaped. */
final class Markup {
    private final StringBuilder page = new StringBuilder();

    /** Each {@code {}} takes the next value. A template must put its attributes in quotes. */
    void add(String template, Object... values) {
        int start = 0;
        for (Object value : values) {
            int hole = template.indexOf("{}", start);
            page.append(template, start, hole).append(text(value));
            start = hole + 2;
        }
        page.append(template, start, template.length());
    }

    private static String text(Object value) {
        return value instanceof Double coordinate
                ? String.valueOf(Math.round(coordinate * 10) / 10.0)
                : HtmlQuoting.quoteHtmlChars(value.toString());
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    @Override
    public String toString() {
        return page.toString();
    }
}
