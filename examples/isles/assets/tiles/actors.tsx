<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="actors" tilewidth="32" tileheight="32" tilecount="9" columns="9">
 <image source="actors.png" width="288" height="32"/>
 <tile id="0">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/slime.prefab.json"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/crab.prefab.json"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/bat.prefab.json"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/king.prefab.json"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/coin.prefab.json"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/heart.prefab.json"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/beacon.prefab.json"/>
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/switch.prefab.json"/>
  </properties>
 </tile>
 <tile id="8">
  <properties>
   <property name="Sprite" type="bool" value="false"/>
   <property name="prefab" type="file" value="../prefabs/gate.prefab.json"/>
  </properties>
 </tile>
</tileset>
