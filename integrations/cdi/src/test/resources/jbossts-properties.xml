<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">
<properties>
  <entry key="CoreEnvironmentBean.nodeIdentifier">1</entry>
  <entry key="CoordinatorEnvironmentBean.transactionStatusManagerEnable">false</entry>
  <entry key="ObjectStoreEnvironmentBean.objectStoreDir">target/transactions</entry>
</properties>
