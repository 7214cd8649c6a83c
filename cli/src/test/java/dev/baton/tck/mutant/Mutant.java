package dev.baton.tck.mutant;

import dev.baton.lua.Script;
import dev.baton.spi.Backend;
import dev.baton.spi.Endpoint;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** A backend with a bug, and the rules that must find it. */
record Mutant(String name, Wiring wiring, List<String> rules, Map<String, String> edits) {
    /** Opens the backend, given what opens a sound one. */
    interface Wiring {
        Backend open(Function<Endpoint, Backend> sound, Endpoint endpoint);
    }

    static Mutant opening(String name, String rules, Wiring wiring) {
        return new Mutant(name, wiring, List.of(rules.split(" ")), Map.of());
    }

    /** One whose methods go through a bug, which is made anew for each backend. */
    static Mutant calls(String name, String rules, Supplier<Invocation.Bug> bug) {
        return opening(name, rules, (sound, endpoint) -> Invocation.intercept(sound.apply(endpoint), bug.get()));
    }

    /** One whose scripts are edited, by pairs of a text and its replacement. */
    static Mutant script(String name, String rules, String... pairs) {
        Map<String, String> edits = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            edits.put(pairs[i], pairs[i + 1]);
        }
        Mutant mutant = calls(name, rules, () -> editing(edits));
        return new Mutant(name, mutant.wiring, mutant.rules, edits);
    }

    private static Invocation.Bug editing(Map<String, String> edits) {
        Map<Object, String> digests = new ConcurrentHashMap<>();
        return call -> {
            if (call.is("evalSha")) {
                return call.with(0, digests.getOrDefault(call.args()[0], "0".repeat(40)))
                        .proceed();
            }
            if (call.is("eval") || call.is("evalAndWait")) {
                String source = (String) call.args()[0];
                String edited = source;
                for (var edit : edits.entrySet()) {
                    edited = edited.replace(edit.getKey(), edit.getValue());
                }
                digests.put(Script.digestOf(source), Script.digestOf(edited));
                return call.with(0, edited).proceed();
            }
            return call.proceed();
        };
    }
}
