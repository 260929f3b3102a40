set here [file dirname [file normalize [info script]]]
set program [expr {$argc ? [lindex $argv 0] : "$here/../software/firmware.elf"}]
set bitstream $here/$name_of_build.bit
set fsbl $here/fsbl/executable.elf

if {![file exists $bitstream]} {
    error "there is no $bitstream: run vivado -mode batch -source $name_of_build.tcl first"
}
if {![file isfile $program]} {
    error "there is no program at $program"
}
if {[catch {open $here/$name_of_build.stamp} stamp] || [gets $stamp] ne $project_digest} {
    puts "The bitstream is stale: it is not of this project. Run Vivado on $name_of_build.tcl again."
}

# Boards are sold with different memory modules. AMD's first-stage boot loader (FSBL) reads the
# module's EEPROM and sets the DDR controller up to match, which a fixed psu_init cannot.
if {![file exists $fsbl]} {
    if {[catch {
        set hardware [hsi open_hw_design $here/$name_of_build.xsa]
        hsi generate_app -hw $hardware -os standalone -proc psu_cortexa53_0 -app zynqmp_fsbl \
            -compile -sw fsbl -dir $here/fsbl
        hsi close_hw_design $hardware
    } reason]} {
        error "the FSBL could not be built ($reason): use the xsdb of Vitis, or put one at $fsbl"
    }
}

proc reset_core_0 {} {
    targets -set -filter {name =~ "Cortex-A53 #0"}
    rst -processor
}

# With a wrong set-up, some address bit reaches no pin, and two addresses share a word. So write
# each address that has one bit of the firmware's memory set, and only then read them all back.
proc check_ddr {base bytes} {
    set addresses [list $base]
    for {set offset 4} {$offset < $bytes} {incr offset $offset} {
        lappend addresses [format %#x [expr {$base + $offset}]]
    }
    foreach address $addresses { mwr -force $address $address }
    foreach address $addresses {
        set found [mrd -force -value $address]
        if {$found != $address} {
            error "the DDR is not set up for this board's memory module:\
                $address was written to $address, and reads back as [format %#x $found]"
        }
    }
}

connect
targets -set -filter {name =~ "PSU"}
rst -system
after 2000
# The FSBL connects the processor to the logic only if that is configured already.
fpga $bitstream

reset_core_0
dow $fsbl
set end_of_fsbl [bpadd -addr &XFsbl_Exit]
set has_failed [catch {con -block -timeout 60} reason]
bpremove $end_of_fsbl
if {$has_failed} {
    error "the FSBL did not finish ($reason): set the board to boot from JTAG, and see UART 0"
}

reset_core_0
check_ddr $ram_base $ram_bytes
dow $program
con
