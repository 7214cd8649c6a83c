package com.example.sale;

import dev.baton.Baton;
import dev.baton.counter.Inventory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Sells hats. Any number of instances can run against one Redis. */
@SpringBootApplication(proxyBeanMethods = false)
public class SaleApplication {
    static final String HAT = "hat";

    public static void main(String[] args) {
        SpringApplication.run(SaleApplication.class, args);
    }

    @Bean
    Inventory shop(Baton baton, @Value("${sale.units}") long units) {
        Inventory shop = baton.inventory("shop");
        shop.stockIfAbsent(HAT, units); // A restart does not restock.
        return shop;
    }
}
