package dev.baton.tck.mutant;

import dev.baton.spi.Backend;
import dev.baton.spi.BackendProvider;
import dev.baton.spi.Endpoint;
import dev.baton.tck.stage.Child;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Opens a mutant on a sound backend. */
public final class MutantProvider implements BackendProvider {
    private final Mutant mutant;
    private final BackendProvider sound;

    /** For the processes that the TCK starts. */
    public MutantProvider() {
        this(
                MutantTest.all()
                        .filter(each -> each.name().equals(System.getenv(Child.BACKEND)))
                        .findFirst()
                        .orElseThrow(),
                "jedis");
    }

    MutantProvider(Mutant mutant, String backend) {
        this.mutant = mutant;
        sound = ServiceLoader.load(BackendProvider.class).stream()
                .map(Supplier::get)
                .filter(each -> each.name().equals(backend))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public String name() {
        return mutant.name();
    }

    @Override
    public boolean supports(Endpoint endpoint) {
        return sound.supports(endpoint);
    }

    @Override
    public Backend open(Endpoint endpoint) {
        return mutant.wiring().open(sound::open, endpoint);
    }
}
