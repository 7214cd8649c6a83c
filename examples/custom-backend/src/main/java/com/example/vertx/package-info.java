/** A Baton backend on the Vert.x Redis client. */
@NullMarked
package com.example.vertx;

import org.jspecify.annotations.NullMarked;
