package dev.baton.cdi;

import dev.baton.cdi.internal.rest.LimitFilter;
import dev.baton.cdi.internal.rest.RefusalMapper;
import dev.baton.cdi.internal.rest.RestRequests;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.ext.Provider;

/**
 * Has Jakarta REST apply the limits of {@code baton.http}, answer Baton's refusals, and tell {@link Idempotent} who
 * is calling. The server finds it by itself, unless the application has turned that off.
 */
@Provider
@ConstrainedTo(RuntimeType.SERVER)
public final class BatonFeature implements Feature {
    /** Creates one, which uses the running CDI container. */
    public BatonFeature() {}

    @Override
    public boolean configure(FeatureContext context) {
        // Clients load features from META-INF/services too.
        if (context.getConfiguration().getRuntimeType() == RuntimeType.CLIENT) {
            return false;
        }
        LimitFilter.register(context);
        RefusalMapper.register(context);
        RestRequests.register(context);
        return true;
    }
}
