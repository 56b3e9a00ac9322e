package configs

var SpecFor = specFor
