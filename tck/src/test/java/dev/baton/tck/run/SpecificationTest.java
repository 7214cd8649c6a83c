package dev.baton.tck.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpecificationTest {
    @Test
    void pageSaysWhatTheTestsSay() throws IOException {
        Path page = Path.of("..", "docs", "spec.md");
        if (System.getProperty("baton.spec.write") != null) {
            Files.writeString(page, Specification.markdown());
        }
        assertThat(page).usingCharset(UTF_8).hasContent(Specification.markdown());
    }

    @Test
    void eachSectionIsNumberedFromOne() {
        assertThat(Specification.all().stream().collect(groupingBy(Clause::section)))
                .containsOnlyKeys(Specification.SECTIONS.keySet())
                .allSatisfy((section, clauses) -> assertThat(clauses)
                        .extracting(Clause::id)
                        .isEqualTo(IntStream.rangeClosed(1, clauses.size())
                                .mapToObj(n -> section + "-" + n)
                                .toList()));
    }
}
