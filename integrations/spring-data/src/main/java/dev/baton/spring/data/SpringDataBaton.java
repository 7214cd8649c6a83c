package dev.baton.spring.data;

import dev.baton.Baton;
import dev.baton.ConfigurationException;
import dev.baton.core.Batons;
import dev.baton.jedis.JedisBaton;
import dev.baton.lettuce.LettuceBaton;
import dev.baton.spi.Backend;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.lang.reflect.Field;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ReflectionUtils;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.Pool;

/**
 * Runs Baton on the client inside a connection factory, with all its settings. Baton opens a few connections of its
 * own, and never stops the factory.
 */
public final class SpringDataBaton {
    private SpringDataBaton() {}

    /** Returns a builder on a started {@code LettuceConnectionFactory} or {@code JedisConnectionFactory}. */
    public static Baton.Builder wrap(RedisConnectionFactory factory) {
        return Batons.builder(backend(factory));
    }

    /** Returns the backend that {@link #wrap} builds on. */
    public static Backend backend(RedisConnectionFactory factory) {
        if (factory instanceof LettuceConnectionFactory lettuce) {
            return OnLettuce.backend(lettuce);
        } else if (factory instanceof JedisConnectionFactory jedis) {
            return OnJedis.backend(jedis);
        }
        throw new ConfigurationException("Baton cannot wrap a "
                + factory.getClass().getName() + ". It needs Spring's factory for Lettuce or Jedis, or a URI");
    }

    // Each driver has a class, which is loaded only if that driver is there.
    private static final class OnLettuce {
        static Backend backend(LettuceConnectionFactory factory) {
            Object client = factory.getRequiredNativeClient();
            return client instanceof RedisClusterClient cluster
                    ? LettuceBaton.backend(cluster)
                    : LettuceBaton.backend((RedisClient) client);
        }
    }

    private static final class OnJedis {
        /** The factory lends connections but never its client or pool, and a borrowed connection may be starved. */
        static Backend backend(JedisConnectionFactory factory) {
            for (Field field : JedisConnectionFactory.class.getDeclaredFields()) {
                ReflectionUtils.makeAccessible(field);
                Object value = ReflectionUtils.getField(field, factory);
                if (value instanceof UnifiedJedis client) {
                    return JedisBaton.backend(client);
                } else if (value instanceof Pool<?> pool) {
                    return JedisBaton.backend(pool);
                }
            }
            throw new ConfigurationException("Baton needs a JedisConnectionFactory that is started and uses a pool");
        }
    }
}
