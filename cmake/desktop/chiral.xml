<?xml version="1.0" encoding="UTF-8"?>
<!-- shared-mime-info knows every format that chiral reads but this one. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
    <magic>
      <match type="string" offset="0" value="ply\nformat "/>
      <match type="string" offset="0" value="ply\r\nformat "/>
    </magic>
  </mime-type>
</mime-info>
