/** Delivers the webhooks of many tenants, fairly and in order. */
@NullMarked
package com.example.jobs;

import org.jspecify.annotations.NullMarked;
