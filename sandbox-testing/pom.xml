<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.mvwatch</groupId>
    <artifactId>mvwatch-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>sandbox-testing</artifactId>
  <description>What tests need around the sandbox: a JUnit extension and proxies. It is not shipped</description>

  <dependencies>
    <dependency>
      <groupId>io.mvwatch</groupId>
      <artifactId>sandbox</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
