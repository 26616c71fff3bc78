<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- The parent of the root, and not its child, so that importing it pins no version but Quorumlab's own. -->
  <groupId>io.quorumlab</groupId>
  <artifactId>quorumlab-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Quorumlab bill of materials</name>
  <description>Gives all of Quorumlab's artifacts one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-protocol-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-raft</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-multipaxos</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-zab</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-vertx</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-lab</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-rig</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-etcd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-grid</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.quorumlab</groupId>
        <artifactId>quorumlab-ycsb</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- The plug-ins that run on every module, this one included. -->
  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.1.4</version>
          <configuration>
            <!-- A build that fails publishes nothing. -->
            <deployAtEnd>true</deployAtEnd>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
