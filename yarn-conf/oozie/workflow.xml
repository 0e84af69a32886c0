<?xml version="1.0" encoding="UTF-8"?>
<!-- Loads one day's text into bucketed tables, joins them, and fails if nothing came of it. See docs/oozie.md. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="tenon-daily">
  <global>
    <resource-manager>${resourceManager}</resource-manager>
    <name-node>${nameNode}</name-node>
    <launcher>
      <memory.mb>2048</memory.mb>
      <queue>${queue}</queue>
    </launcher>
    <!-- Any of Tenon's settings can go here, or in an action's own configuration. -->
    <configuration>
      <property>
        <name>mapreduce.job.queuename</name>
        <value>${queue}</value>
      </property>
    </configuration>
  </global>

  <start to="load"/>

  <action name="load">
    <java>
      <main-class>dev.tenon.cli.Main</main-class>
      <arg>--mode=${mode}</arg>
      <arg>--hivevar=data=${data}</arg>
      <arg>--hivevar=day=${day}</arg>
      <arg>--report=${data}/reports/${day}-load.json</arg>
      <arg>-i</arg>
      <arg>tables.hql</arg>
      <arg>-f</arg>
      <arg>load.hql</arg>
      <file>tables.hql</file>
      <file>load.hql</file>
      <capture-output/>
    </java>
    <ok to="join"/>
    <error to="failed"/>
  </action>

  <action name="join">
    <java>
      <main-class>dev.tenon.cli.Main</main-class>
      <arg>--mode=${mode}</arg>
      <arg>--hivevar=data=${data}</arg>
      <arg>--hivevar=day=${day}</arg>
      <arg>--report=${data}/reports/${day}-join.json</arg>
      <arg>-i</arg>
      <arg>tables.hql</arg>
      <arg>-f</arg>
      <arg>join.hql</arg>
      <file>tables.hql</file>
      <file>join.hql</file>
      <capture-output/>
    </java>
    <ok to="any-rows"/>
    <error to="failed"/>
  </action>

  <decision name="any-rows">
    <switch>
      <case to="done">${wf:actionData('join')['rows'] gt 0}</case>
      <default to="empty"/>
    </switch>
  </decision>

  <kill name="empty">
    <message>The join of ${day} has no rows. See ${wf:actionData('join')['report']}</message>
  </kill>
  <kill name="failed">
    <message>${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="done"/>
</workflow-app>
