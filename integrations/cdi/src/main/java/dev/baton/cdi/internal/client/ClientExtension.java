package dev.baton.cdi.internal.client;

import dev.baton.Baton;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.build.compatible.spi.BeanInfo;
import jakarta.enterprise.inject.build.compatible.spi.BuildCompatibleExtension;
import jakarta.enterprise.inject.build.compatible.spi.Parameters;
import jakarta.enterprise.inject.build.compatible.spi.Registration;
import jakarta.enterprise.inject.build.compatible.spi.Synthesis;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticBeanCreator;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticBeanDisposer;
import jakarta.enterprise.inject.build.compatible.spi.SyntheticComponents;
import jakarta.inject.Singleton;

/** Adds a {@link Baton} bean, unless the application has one. CDI itself has no bean that backs off. */
public final class ClientExtension implements BuildCompatibleExtension {
    private volatile boolean applicationHasOne;

    public ClientExtension() {}

    @Registration(types = Baton.class)
    public void noteOwnClient(BeanInfo bean) {
        if (bean.qualifiers().stream().anyMatch(qualifier -> qualifier.name().equals(Default.class.getName()))) {
            applicationHasOne = true;
        }
    }

    /** Both containers destroy singletons after application-scoped beans, which can so use it to their end. */
    @Synthesis
    public void addClient(SyntheticComponents components) {
        if (!applicationHasOne) {
            components
                    .addBean(Baton.class)
                    .type(Baton.class)
                    .scope(Singleton.class)
                    .createWith(Connection.class)
                    .disposeWith(Connection.class);
        }
    }

    /** Opens and closes the bean. */
    public static final class Connection implements SyntheticBeanCreator<Baton>, SyntheticBeanDisposer<Baton> {
        public Connection() {}

        @Override
        public Baton create(Instance<Object> beans, Parameters parameters) {
            return beans.select(ClientLifecycle.class).get().connect();
        }

        @Override
        public void dispose(Baton baton, Instance<Object> beans, Parameters parameters) {
            baton.close();
        }
    }
}
