package dev.tenon.function.text;

import dev.tenon.common.TenonException;
import dev.tenon.common.Units;
import dev.tenon.function.define.Operands;
import dev.tenon.function.define.Prepared;
import dev.tenon.value.Words;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathFactoryConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Applies XPath to XML with the JDK's own parser, for one thread. A document can make it read no file and no URL. */
final class XmlReader {
    /** The JDK walks a document by recursion. */
    private static final String MAX_DEPTH = "500";

    private final DocumentBuilder parser;
    private final XPath compiler;
    private final Prepared<XPathExpression> paths = new Prepared<>(this::compile);

    XmlReader() {
        try {
            DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultInstance();
            parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            parsers.setFeature("http://xml.org/sax/features/external-general-entities", false);
            parsers.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
            parsers.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            parsers.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
            parsers.setAttribute("jdk.xml.totalEntitySizeLimit", Long.toString(Units.MB));
            parser = parsers.newDocumentBuilder();
            // Without a handler, each malformed document is reported on standard error.
            parser.setErrorHandler(new DefaultHandler());
            XPathFactory compilers = XPathFactory.newDefaultInstance();
            compilers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            compiler = compilers.newXPath();
        } catch (ParserConfigurationException | XPathFactoryConfigurationException missing) {
            throw TenonException.environment("This Java runtime cannot read XML safely.", missing);
        }
    }

    /** Null if it is malformed. */
    @Nullable
    XPathExpression compile(String path) {
        try {
            return compiler.compile(path);
        } catch (XPathExpressionException malformed) {
            return null;
        }
    }

    /** Of a row whose operands are a document and a path. Null if either is malformed. */
    private @Nullable Object evaluate(Operands operands, int row, QName kind) {
        XPathExpression path = paths.get(operands.bytes(1), row);
        try {
            return path == null
                    ? null
                    : path.evaluate(parser.parse(new InputSource(new StringReader(operands.text(0, row)))), kind);
        } catch (SAXException | IOException | XPathExpressionException malformed) {
            return null;
        }
    }

    @Nullable
    String text(Operands operands, int row) {
        return (String) evaluate(operands, row, XPathConstants.STRING);
    }

    long number(Operands operands, int row) {
        return evaluate(operands, row, XPathConstants.NUMBER) instanceof Double number
                ? Words.of(number.doubleValue())
                : operands.noAnswer(row);
    }

    long truth(Operands operands, int row) {
        return evaluate(operands, row, XPathConstants.BOOLEAN) instanceof Boolean truth
                ? Words.of(truth.booleanValue())
                : operands.noAnswer(row);
    }

    @Nullable
    List<String> texts(Operands operands, int row) {
        if (operands.bytes(0).length(row) == 0) {
            return List.of();
        }
        return evaluate(operands, row, XPathConstants.NODESET) instanceof NodeList nodes
                ? IntStream.range(0, nodes.getLength())
                        .mapToObj(index -> nodes.item(index).getNodeValue())
                        .filter(Objects::nonNull)
                        .toList()
                : null;
    }
}
