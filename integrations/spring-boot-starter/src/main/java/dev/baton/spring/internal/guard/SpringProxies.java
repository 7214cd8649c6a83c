package dev.baton.spring.internal.guard;

import dev.baton.guard.method.SelfCallCheck;
import dev.baton.spring.internal.BeanTypes;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** How Spring's proxies find a method and its annotations. */
final class SpringProxies implements SelfCallCheck.Framework {
    @Override
    public Method implementationOf(Method method, Class<?> bean) {
        return AopUtils.getMostSpecificMethod(method, bean);
    }

    @Override
    public List<Annotation> guardsOf(Method method) {
        return BeanTypes.GUARDS.stream()
                .<Annotation>flatMap(
                        type -> Stream.ofNullable(AnnotatedElementUtils.findMergedAnnotation(method, type)))
                .toList();
    }

    @Override
    public String ownProxy() {
        return "injected into itself with @Lazy";
    }
}
