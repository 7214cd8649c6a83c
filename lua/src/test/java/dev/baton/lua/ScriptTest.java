package dev.baton.lua;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScriptTest {
    @Test
    void digestIsTheOneRedisComputes() {
        assertThat(Script.digestOf("return 1")).isEqualTo("e0e1f9fabfc9d4800c877a703b823ac0578ff8db");
    }

    /** Also leaves the scripts where luacheck reads them. */
    @Test
    void everyScriptIsAsciiAndReadsTheClockOnce() throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "scripts"));
        for (Script script : Script.values()) {
            Files.writeString(folder.resolve(script.operation().replace('/', '-') + ".lua"), script.source());
            assertThat(script.source())
                    .isASCII()
                    .startsWith("-- baton " + script.operation() + "\n")
                    .containsOnlyOnce("'TIME'");
        }
    }

    @Test
    void commandNamesAreLiterals() {
        for (Script script : Script.values()) {
            assertThat(script.source()).doesNotContainPattern("redis\\.p?call\\((?!'[A-Z]+'[,)])");
        }
    }

    @Test
    void aScriptIsKnownByItsDigestSourceOrFunction() {
        for (Script script : Script.values()) {
            assertThat(Stream.of(script.digest(), script.source(), Library.function(script))
                            .map(Script::calledBy))
                    .containsOnly(Optional.of(script));
        }
        assertThat(Script.calledBy("return 1")).isEmpty();
    }
}
