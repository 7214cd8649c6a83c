package dev.baton.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A process and its descendants, which can no longer be found through a parent that has ended. */
final class Family {
    private static final long SECONDS_TO_END = 5;

    // Parents come first, so that a shell is ended before it can start its next line.
    private final Set<ProcessHandle> members = new LinkedHashSet<>();

    Family(Process head) {
        members.add(head.toHandle());
    }

    /** Notes who has joined, and returns those who live. */
    synchronized List<ProcessHandle> look() {
        members.removeIf(member -> !member.isAlive());
        members.addAll(members.stream()
                .filter(member -> member.parent().filter(members::contains).isEmpty())
                .flatMap(ProcessHandle::descendants)
                .toList());
        return List.copyOf(members);
    }

    /** Sends TERM, and KILL to those who outlast the wait. */
    void end() {
        List<ProcessHandle> living = look();
        living.forEach(ProcessHandle::destroy);
        CompletableFuture.allOf(living.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, SECONDS_TO_END, SECONDS)
                .join();
        look().forEach(ProcessHandle::destroyForcibly);
    }
}
