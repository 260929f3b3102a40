set here [file dirname [file normalize [info script]]]
set program [expr {$argc ? [lindex $argv 0] : "$here/../software/firmware.elf"}]

connect
targets -set -filter {name =~ "PSU"}
rst -system
after 2000
fpga $here/$name_of_build.bit
source $here/psu_init.tcl
psu_init
after 1000
psu_ps_pl_isolation_removal
after 1000
psu_ps_pl_reset_config
targets -set -filter {name =~ "Cortex-A53 #0"}
rst -processor
dow $program
con
