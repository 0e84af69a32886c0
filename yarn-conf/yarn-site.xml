<?xml version="1.0" encoding="UTF-8"?>
<!--
  NodeManager settings that suit Tenon, which also runs without them. bin/dev-cluster loads this very file.
-->
<configuration>
  <!--
    Serves shuffle outputs from the NodeManagers' disks, also after the container that wrote them has gone.
    Without it, shuffles go through the default file system, which is slower.
  -->
  <property>
    <name>yarn.nodemanager.aux-services</name>
    <value>mapreduce_shuffle</value>
  </property>
  <property>
    <name>yarn.nodemanager.aux-services.mapreduce_shuffle.class</name>
    <value>org.apache.hadoop.mapred.ShuffleHandler</value>
  </property>

  <!-- Containers of 1024 MB pass this check. Smaller ones may not, nor may other programs' JVMs. -->
  <property>
    <name>yarn.nodemanager.vmem-check-enabled</name>
    <value>false</value>
  </property>

  <!-- Hadoop's default. Workers stay within their containers, and one that is killed is replaced by a larger one. -->
  <property>
    <name>yarn.nodemanager.pmem-check-enabled</name>
    <value>true</value>
  </property>
  <!--
    By default, Hadoop 3.3 leaves that check to control groups even where they are not in use, and so checks nothing.
    This turns on the check of virtual memory as well, for all applications, so do not copy it without the setting above.
    A cluster that does limit memory by control groups should keep its own value.
  -->
  <property>
    <name>yarn.nodemanager.resource.memory.enforced</name>
    <value>false</value>
  </property>
</configuration>
