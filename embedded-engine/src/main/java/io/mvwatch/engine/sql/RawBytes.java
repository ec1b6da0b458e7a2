package io.mvwatch.engine.sql;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** Holds a literal such as {@code '\xFF'} in a Java string, with the byte as U+DCFF. */
final class RawBytes {
    private static final int BASE = 0xDC00;

    private RawBytes() {}

    static boolean isRawByte(int codePoint) {
        return codePoint >= BASE + 0x80 && codePoint <= BASE + 0xFF;
    }

    static String decode(byte[] bytes) {
        CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
        ByteBuffer input = ByteBuffer.wrap(bytes);
        CharBuffer output = CharBuffer.allocate(bytes.length);
        while (decoder.decode(input, output, true).isError()) {
            output.put((char) (BASE + Byte.toUnsignedInt(input.get())));
        }
        return output.flip().toString();
    }

    static byte[] encode(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
        int start = 0;
        for (int index = 0; index < text.length(); index = text.offsetByCodePoints(index, 1)) {
            if (isRawByte(text.codePointAt(index))) {
                bytes.writeBytes(text.substring(start, index).getBytes(StandardCharsets.UTF_8));
                bytes.write(text.charAt(index) - BASE);
                start = index + 1;
            }
        }
        bytes.writeBytes(text.substring(start).getBytes(StandardCharsets.UTF_8));
        return bytes.toByteArray();
    }
}
