package sunda;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the JSON that a report holds: objects, arrays, strings and numbers. The jar is on the class path of other
 * people's programs, so it brings no library along.
 */
final class Json {
    private static final int DEEPEST = 16;
    private static final int HEX_DIGITS = 4;

    private final String text;
    private int position;

    private Json(String text) {
        this.text = text;
    }

    /**
     * Numbers come back as {@link Double}.
     *
     * @throws IllegalArgumentException if the text is not one object
     */
    static Map<String, Object> parseObject(String text) {
        Json json = new Json(text.strip());
        Map<String, Object> object = json.object(0);
        if (json.position < json.text.length()) {
            throw json.expected("the end of the line");
        }
        return object;
    }

    private Object value(int depth) {
        if (depth > DEEPEST) {
            throw expected("less nesting");
        }
        return switch (peek()) {
            case '{' -> object(depth);
            case '[' -> array(depth);
            case '"' -> string();
            default -> number();
        };
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> members = new LinkedHashMap<>();
        expect('{');
        while (!skip('}')) {
            if (!members.isEmpty()) {
                expect(',');
            }
            String name = string();
            expect(':');
            members.put(name, value(depth + 1));
        }
        return members;
    }

    private List<Object> array(int depth) {
        List<Object> elements = new ArrayList<>();
        expect('[');
        while (!skip(']')) {
            if (!elements.isEmpty()) {
                expect(',');
            }
            elements.add(value(depth + 1));
        }
        return elements;
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        expect('"');
        for (char c = next(); c != '"'; c = next()) {
            string.append(c == '\\' ? escaped() : c);
        }
        return string.toString();
    }

    private char escaped() {
        char c = next();
        if (c != 'u') {
            int known = "\"\\/bfnrt".indexOf(c);
            if (known < 0) {
                throw expected("an escape");
            }
            return "\"\\/\b\f\n\r\t".charAt(known);
        }
        int code = 0;
        for (int i = 0; i < HEX_DIGITS; i++) {
            code = code << HEX_DIGITS | Integer.parseInt(String.valueOf(next()), 1 << HEX_DIGITS);
        }
        return (char) code;
    }

    private Double number() {
        int start = position;
        while (position < text.length() && "+-.0123456789eE".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
        if (start == position) {
            throw expected("a value");
        }
        return Double.valueOf(text.substring(start, position));
    }

    private void expect(char wanted) {
        if (!skip(wanted)) {
            throw expected("'" + wanted + "'");
        }
    }

    private boolean skip(char wanted) {
        boolean found = peek() == wanted;
        position += found ? 1 : 0;
        return found;
    }

    /** The next character that is not a space. */
    private char peek() {
        char c = next();
        while (Character.isWhitespace(c)) {
            c = next();
        }
        position--;
        return c;
    }

    private char next() {
        if (position == text.length()) {
            throw expected("more text");
        }
        return text.charAt(position++);
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("expected " + what + " at column " + (position + 1));
    }
}
