<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="props" tilewidth="64" tileheight="60" tilecount="11" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="40" height="48" source="oak.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="15" y="36" width="10" height="10">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="1">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="40" height="48" source="apple.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="15" y="36" width="10" height="10">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="40" height="48" source="maple.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="15" y="36" width="10" height="10">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="40" height="48" source="blossom.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="15" y="36" width="10" height="10">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="40" height="48" source="palm.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="16" y="39" width="8" height="8">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="5">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="64" height="60" source="house.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="6" y="30" width="50" height="26"/>
  </objectgroup>
 </tile>
 <tile id="6">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="20" height="16" source="rock.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="5" width="14" height="10"/>
  </objectgroup>
 </tile>
 <tile id="7">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="16" height="32" source="pillar.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="22" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="8" type="Sign">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <image width="16" height="18" source="sign.png"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="10" width="10" height="6"/>
  </objectgroup>
 </tile>
 <tile id="9">
  <image width="40" height="44" source="boat.png"/>
  <animation>
   <frame tileid="9" duration="700"/>
   <frame tileid="10" duration="700"/>
  </animation>
 </tile>
 <tile id="10">
  <image width="40" height="44" source="boat_2.png"/>
 </tile>
</tileset>
