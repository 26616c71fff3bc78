<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.quorumlab</groupId>
    <artifactId>quorumlab-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>quorumlab-etcd</artifactId>
  <name>Quorumlab coordination store</name>

  <dependencies>
    <dependency>
      <groupId>io.quorumlab</groupId>
      <artifactId>quorumlab-vertx</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quorumlab</groupId>
      <artifactId>quorumlab-lab</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.pcollections</groupId>
      <artifactId>pcollections</artifactId>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-grpc-server</artifactId>
    </dependency>
    <dependency>
      <groupId>io.vertx</groupId>
      <artifactId>vertx-grpc-client</artifactId>
    </dependency>
    <!-- Only for etcd's message classes, which need no protoc. Its stubs and what they bring are for another gRPC. -->
    <dependency>
      <groupId>io.etcd</groupId>
      <artifactId>jetcd-grpc</artifactId>
      <version>0.8.6</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
