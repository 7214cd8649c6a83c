package dev.baton.console.web;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.baton.console.http.ConsoleResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.Stream;

/** A file from the jar that the pages need. */
final class Asset {
    static final Asset STYLESHEET = new Asset("console.css", "text/css; charset=utf-8");
    static final Asset SCRIPT = new Asset("console.js", "text/javascript; charset=utf-8");
    static final Asset ICON = new Asset("icon.svg", "image/svg+xml");

    private final String name;
    private final String version;
    private final ConsoleResponse response;

    private Asset(String name, String contentType) {
        byte[] content;
        try {
            content = Resources.toByteArray(Resources.getResource(Asset.class, name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.name = name;
        version = Hashing.murmur3_32_fixed().hashBytes(content).toString();
        response = Responses.of(Status.OK, contentType, content).withHeader("Cache-Control", "private, max-age=3600");
    }

    static Optional<ConsoleResponse> at(String path) {
        return Stream.of(STYLESHEET, SCRIPT, ICON)
                .filter(asset -> asset.name.equals(path))
                .map(asset -> asset.response)
                .findFirst();
    }

    /** Returns an address that changes with the content, so that a browser may keep it. */
    String href() {
        return "./" + name + "?v=" + version;
    }
}
