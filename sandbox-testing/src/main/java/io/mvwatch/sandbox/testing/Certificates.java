package io.mvwatch.sandbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A new self-signed certificate for 127.0.0.1 and its key, as PEM files; {@code both} holds the two. */
public record Certificates(Path certificate, Path key, Path both) {
    public static Certificates selfSigned(Path folder, String commonName) {
        Certificates files = new Certificates(
                folder.resolve(commonName + ".crt"),
                folder.resolve(commonName + ".key"),
                folder.resolve(commonName + ".pem"));
        try {
            Process openssl = new ProcessBuilder(
                            "sh",
                            "-c",
                            "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj \"/CN=$0\" -addext subjectAltName=IP:127.0.0.1 -out \"$1\" -keyout \"$2\"",
                            commonName,
                            files.certificate().toString(),
                            files.key().toString())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(openssl.getInputStream().readAllBytes(), UTF_8);
            if (openssl.onExit().join().exitValue() != 0) {
                throw new IOException("openssl failed: " + output);
            }
            Files.writeString(files.both(), Files.readString(files.key()) + Files.readString(files.certificate()));
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
