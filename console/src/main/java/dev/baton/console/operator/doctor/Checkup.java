package dev.baton.console.operator.doctor;

import java.time.Instant;
import java.util.List;

/** All that the doctor has found in one run, in the order of its checks. */
public record Checkup(Instant time, List<Result> results) {
    /** One check of one node, or of the node {@code all}, which stands for the whole. */
    public record Result(String node, String check, Finding finding) {}

    public List<Result> with(Finding.Status status) {
        return results.stream()
                .filter(result -> result.finding.status() == status)
                .toList();
    }
}
