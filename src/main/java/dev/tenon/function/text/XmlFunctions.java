package dev.tenon.function.text;

import dev.tenon.expression.Coercions;
import dev.tenon.expression.Implementation;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Rowwise;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Reads values out of XML text. */
public final class XmlFunctions {
    public static final List<Definition> DEFINITIONS = List.of(
            entry(
                    "xpath",
                    "an array of the text nodes and attributes that an XPath finds",
                    Type.array(Type.STRING),
                    reader -> Rowwise.values(reader::texts)),
            entry(
                    "xpath_string",
                    "the text of the first node that an XPath finds; empty if there is none",
                    Type.STRING,
                    reader -> Rowwise.text(reader::text)),
            entry(
                    "xpath_boolean",
                    "whether an XPath is true, or finds a node",
                    Type.BOOLEAN,
                    reader -> Rowwise.words(reader::truth)),
            entry(
                            "xpath_double",
                            "the value of an XPath as a DOUBLE; NaN if it is no number",
                            Type.DOUBLE,
                            reader -> Rowwise.words(reader::number))
                    .alsoNamed("xpath_number"),
            narrowed("xpath_float", Type.FLOAT),
            narrowed("xpath_long", Type.BIGINT),
            narrowed("xpath_int", Type.INT),
            narrowed("xpath_short", Type.SMALLINT));

    private XmlFunctions() {}

    private static Definition.Scalar entry(
            String name, String result, Type type, Function<XmlReader, Implementation> implementation) {
        return Definition.of(
                name,
                name + "(xml, path): " + result,
                Traits.STRICT,
                given -> {
                    if (given.expect(2).get(1) instanceof Literal literal
                            && literal.value() instanceof String path
                            && new XmlReader().compile(path) == null) {
                        throw given.wrong(1, "an XPath such as 'a/b/text()'");
                    }
                    return given.returning(type, given.each(given::text));
                },
                Rowwise.perCall(call -> implementation.apply(new XmlReader())));
    }

    private static Definition narrowed(String name, Type type) {
        return Definition.shorthand(
                name,
                name + "(xml, path): xpath_double, cast to " + type.toString().toUpperCase(Locale.ROOT),
                given -> Coercions.cast(
                        given.call("xpath_double", given.expect(2).get(0), given.get(1)), type));
    }
}
