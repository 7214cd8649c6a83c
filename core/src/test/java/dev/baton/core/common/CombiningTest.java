package dev.baton.core.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CombiningTest {
    /** Times are in microseconds. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            a little company on loopback,                8,   20,    0,  320
            a crowd on loopback,                        30,   50,    0, 1300
            a flood waits no longer than the bound,   5000,   50,    0, 2000
            a crowd that a slow link hides,             64, 1000,  900,  200
            a flood that it does not,                 5000, 1000,  900, 2000
            a server that has fallen silent,            30, 1000, 5000, 1500
            """)
    void partsGatherOnlyWhileTheServerHasWorkWaiting(String name, int parts, long delay, long silence, long wait) {
        assertThat(Combining.usual(true).timeToGather(parts, delay * 1000, silence * 1000))
                .isEqualTo(wait * 1000);
    }
}
