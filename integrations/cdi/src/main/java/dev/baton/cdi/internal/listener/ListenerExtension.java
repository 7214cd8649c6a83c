package dev.baton.cdi.internal.listener;

import dev.baton.cdi.QueueListener;
import dev.baton.cdi.internal.Libraries;
import dev.baton.guard.method.AnnotationRules;
import jakarta.enterprise.inject.build.compatible.spi.BeanInfo;
import jakarta.enterprise.inject.build.compatible.spi.BuildCompatibleExtension;
import jakarta.enterprise.inject.build.compatible.spi.InvokerFactory;
import jakarta.enterprise.inject.build.compatible.spi.Messages;
import jakarta.enterprise.inject.build.compatible.spi.Registration;
import jakarta.enterprise.lang.model.declarations.MethodInfo;
import java.lang.reflect.Modifier;

/** Quarkus removes the beans that nothing injects, as a listener's may be. An invoker is CDI's way to say that one is used. */
public final class ListenerExtension implements BuildCompatibleExtension {
    public ListenerExtension() {}

    @Registration(types = Object.class)
    public void keepBean(BeanInfo bean, InvokerFactory invokers, Messages messages) {
        if (!Libraries.QUARKUS || !bean.isClassBean()) {
            return;
        }
        for (MethodInfo method : bean.declaringClass().methods()) {
            if (!method.hasAnnotation(QueueListener.class)) {
                continue;
            }
            if (Modifier.isPrivate(method.modifiers()) || method.isStatic()) {
                String name = bean.declaringClass().name() + "." + method.name();
                messages.error(AnnotationRules.mistake(name, "a proxy cannot reach a private or static method", null));
            } else {
                var unused = invokers.createInvoker(bean, method)
                        .withInstanceLookup()
                        .build();
            }
        }
    }
}
