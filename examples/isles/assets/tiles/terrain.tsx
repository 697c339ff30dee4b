<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="terrain" tilewidth="16" tileheight="16" tilecount="160" columns="16">
 <image source="terrain.png" width="256" height="160"/>
 <tile id="1">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="8,0 16,0 16,16 0,16 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="1" duration="380"/>
   <frame tileid="17" duration="260"/>
   <frame tileid="33" duration="380"/>
   <frame tileid="49" duration="260"/>
  </animation>
 </tile>
 <tile id="2">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 8,0 16,8 16,16 0,16"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="2" duration="380"/>
   <frame tileid="18" duration="260"/>
   <frame tileid="34" duration="380"/>
   <frame tileid="50" duration="260"/>
  </animation>
 </tile>
 <tile id="3">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="16,8 16,16 0,16 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="3" duration="380"/>
   <frame tileid="19" duration="260"/>
   <frame tileid="35" duration="380"/>
   <frame tileid="51" duration="260"/>
  </animation>
 </tile>
 <tile id="4">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,0 16,16 8,16 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="4" duration="380"/>
   <frame tileid="20" duration="260"/>
   <frame tileid="36" duration="380"/>
   <frame tileid="52" duration="260"/>
  </animation>
 </tile>
 <tile id="5">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="8,0 16,0 16,16 8,16"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="5" duration="380"/>
   <frame tileid="21" duration="260"/>
   <frame tileid="37" duration="380"/>
   <frame tileid="53" duration="260"/>
  </animation>
 </tile>
 <tile id="6">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 8,0 16,8 16,16 8,16 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="6" duration="380"/>
   <frame tileid="22" duration="260"/>
   <frame tileid="38" duration="380"/>
   <frame tileid="54" duration="260"/>
  </animation>
 </tile>
 <tile id="7">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="16,8 16,16 8,16"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="7" duration="380"/>
   <frame tileid="23" duration="260"/>
   <frame tileid="39" duration="380"/>
   <frame tileid="55" duration="260"/>
  </animation>
 </tile>
 <tile id="8">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,0 16,8 8,16 0,16"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="8" duration="380"/>
   <frame tileid="24" duration="260"/>
   <frame tileid="40" duration="380"/>
   <frame tileid="56" duration="260"/>
  </animation>
 </tile>
 <tile id="9">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="8,0 16,0 16,8 8,16 0,16 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="9" duration="380"/>
   <frame tileid="25" duration="260"/>
   <frame tileid="41" duration="380"/>
   <frame tileid="57" duration="260"/>
  </animation>
 </tile>
 <tile id="10">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 8,0 8,16 0,16"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="10" duration="380"/>
   <frame tileid="26" duration="260"/>
   <frame tileid="42" duration="380"/>
   <frame tileid="58" duration="260"/>
  </animation>
 </tile>
 <tile id="11">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="8,16 0,16 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="11" duration="380"/>
   <frame tileid="27" duration="260"/>
   <frame tileid="43" duration="380"/>
   <frame tileid="59" duration="260"/>
  </animation>
 </tile>
 <tile id="12">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,0 16,8 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="12" duration="380"/>
   <frame tileid="28" duration="260"/>
   <frame tileid="44" duration="380"/>
   <frame tileid="60" duration="260"/>
  </animation>
 </tile>
 <tile id="13">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="8,0 16,0 16,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="13" duration="380"/>
   <frame tileid="29" duration="260"/>
   <frame tileid="45" duration="380"/>
   <frame tileid="61" duration="260"/>
  </animation>
 </tile>
 <tile id="14">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 8,0 0,8"/>
   </object>
  </objectgroup>
  <animation>
   <frame tileid="14" duration="380"/>
   <frame tileid="30" duration="260"/>
   <frame tileid="46" duration="380"/>
   <frame tileid="62" duration="260"/>
  </animation>
 </tile>
 <tile id="112">
  <animation>
   <frame tileid="112" duration="320"/>
   <frame tileid="113" duration="320"/>
   <frame tileid="114" duration="320"/>
   <frame tileid="115" duration="320"/>
  </animation>
 </tile>
 <tile id="116">
  <animation>
   <frame tileid="116" duration="320"/>
   <frame tileid="117" duration="320"/>
   <frame tileid="118" duration="320"/>
   <frame tileid="119" duration="320"/>
  </animation>
 </tile>
 <tile id="128">
  <animation>
   <frame tileid="128" duration="520"/>
   <frame tileid="129" duration="520"/>
  </animation>
 </tile>
 <tile id="130">
  <animation>
   <frame tileid="130" duration="520"/>
   <frame tileid="131" duration="520"/>
  </animation>
 </tile>
 <tile id="132" type="Grass">
  <properties>
   <property name="cut_to" value="Stubble"/>
   <property name="luck" type="float" value="0.2"/>
  </properties>
  <animation>
   <frame tileid="132" duration="700"/>
   <frame tileid="133" duration="500"/>
  </animation>
 </tile>
 <tile id="134" type="Stubble"/>
 <tile id="135" type="Bush">
  <properties>
   <property name="cut_to" value="Stump"/>
   <property name="luck" type="float" value="0.4"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="136" type="Stump"/>
 <tile id="139" type="Wall">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="140" type="Wall">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="144" type="Bridge">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="16" height="1"/>
  </objectgroup>
 </tile>
 <tile id="145" type="Bridge">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="9" width="16" height="7"/>
  </objectgroup>
 </tile>
 <tile id="146" type="Bridge">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="3" height="16"/>
  </objectgroup>
 </tile>
 <tile id="147" type="Bridge">
  <objectgroup draworder="index" id="2">
   <object id="1" x="13" y="0" width="3" height="16"/>
  </objectgroup>
 </tile>
 <wangsets>
  <wangset name="Shore" type="corner" tile="15">
   <wangcolor name="Shore" color="#f5dfa3" tile="-1" probability="1"/>
   <wangtile tileid="1" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="2" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="3" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="4" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="5" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="6" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="7" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="8" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="9" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="10" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="11" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="12" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="13" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="14" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="15" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Shallows" type="corner" tile="79">
   <wangcolor name="Shallows" color="#4cbccb" tile="-1" probability="1"/>
   <wangtile tileid="65" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="66" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="67" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="68" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="69" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="70" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="71" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="72" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="73" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="74" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="75" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="76" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="77" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="78" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="79" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Grass" type="corner" tile="95">
   <wangcolor name="Grass" color="#6dbb58" tile="-1" probability="1"/>
   <wangtile tileid="81" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="82" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="83" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="84" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="85" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="86" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="87" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="88" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="89" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="90" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="91" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="92" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="93" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="94" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="95" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="Road" type="corner" tile="111">
   <wangcolor name="Road" color="#e6c287" tile="-1" probability="1"/>
   <wangtile tileid="97" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="98" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="99" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="100" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="101" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="102" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="103" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="104" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="105" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="106" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="107" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="108" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="109" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="110" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="111" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
