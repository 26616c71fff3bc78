package io.quorumlab.internal.linearizability.format;

import java.io.IOException;
import java.io.Reader;

/** The characters of a history file, with the number of the line that they have reached. */
final class CharacterSource {
    static final int END_OF_INPUT = -1;

    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final Reader reader;
    private final char[] buffer;
    private int position;
    private int limit;
    private int line = 1;
    private boolean afterReturn;

    CharacterSource(Reader reader) {
        this.reader = reader;
        this.buffer = new char[1 << 13];
    }

    /** Text that was cut from the given line. */
    CharacterSource(String text, int line) {
        this.reader = Reader.nullReader();
        this.buffer = text.toCharArray();
        this.limit = buffer.length;
        this.line = line;
    }

    int line() {
        return line;
    }

    /** Gives every kind of line end as a line feed. */
    int read() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, reader.read(buffer));
            if (limit == 0) {
                return END_OF_INPUT;
            }
        }
        char next = buffer[position++];
        boolean endsSameLine = afterReturn && next == '\n';
        afterReturn = next == '\r';
        if (endsSameLine) {
            return read();
        }
        if (next == '\n' || next == '\r') {
            line++;
            return '\n';
        }
        return next;
    }

    /** Gives back the character that was read last. */
    void unread(int character) {
        if (character != END_OF_INPUT) {
            position--;
            afterReturn = false;
            line -= character == '\n' ? 1 : 0;
        }
    }

    /** Passes over blanks and comments, and returns the character that follows without taking it. */
    int peekPastBlanks() throws IOException {
        while (true) {
            int next = read();
            if (next == ';') {
                restOfLine();
            } else if (!isBlank(next)) {
                unread(next);
                return next;
            }
        }
    }

    /** The character that was read last, and those after it up to the next blank, bracket, quote or comment. */
    String token() throws IOException {
        int start = position - 1;
        while (position < limit && !endsToken(buffer[position])) {
            position++;
        }
        // Tokens are most of a file, so they are copied whole unless they run past the buffer.
        if (position < limit) {
            return new String(buffer, start, position - start);
        }
        StringBuilder text = new StringBuilder().append(buffer, start, position - start);
        int next = read();
        for (; !endsToken(next); next = read()) {
            text.append((char) next);
        }
        unread(next);
        return text.toString();
    }

    static boolean endsToken(int character) {
        return switch (character) {
            case END_OF_INPUT, '[', ']', '(', ')', '{', '}', '"', ';' -> true;
            default -> isBlank(character);
        };
    }

    private static boolean isBlank(int character) {
        // Nearly every character of a file comes through here, and nearly all are printable ASCII.
        if (character >= ' ' && character <= '~') {
            return character == ' ' || character == ',';
        }
        return character == BYTE_ORDER_MARK || Character.isWhitespace(character) || Character.isSpaceChar(character);
    }

    String restOfLine() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next = read(); next != '\n' && next != END_OF_INPUT; next = read()) {
            text.append((char) next);
        }
        return text.toString();
    }
}
