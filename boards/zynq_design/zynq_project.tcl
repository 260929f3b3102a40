cd [file dirname [file normalize [info script]]]

set board_part [lindex [get_board_parts -quiet -latest_file_version "*:$board:*"] end]
if {$board_part eq ""} {
    error "Vivado has no board files for the $board: install them from Tools > Vivado Store"
}
create_project -force kemsoc vivado -part $part
set_property board_part $board_part [current_project]

proc add_ip {kind name args} {
    set cell [create_bd_cell -type ip -vlnv xilinx.com:ip:$kind $name]
    configure $cell {*}$args
    return $cell
}
proc configure {cell args} {
    set settings {}
    foreach {key value} $args { lappend settings CONFIG.$key $value }
    if {[llength $settings]} { set_property -dict $settings $cell }
}
proc wire {source args} {
    foreach sink $args { connect_bd_net [get_bd_pins $source] [get_bd_pins $sink] }
}
proc bus {master slave} {
    connect_bd_intf_net [get_bd_intf_pins $master] [get_bd_intf_pins $slave]
}

if {$has_logic} {
    add_files -norecurse {kemsoc_zynq.v Cfu.v}
    add_files -norecurse -fileset constrs_1 kemsoc_zynq.xdc
    set_property USED_IN_SYNTHESIS false [get_files kemsoc_zynq.xdc]
    set_property PROCESSING_ORDER LATE [get_files kemsoc_zynq.xdc]
    update_compile_order -fileset sources_1
}

create_bd_design system
set ps [add_ip zynq_ultra_ps_e ps]
apply_bd_automation -rule xilinx.com:bd_rule:zynq_ultra_ps_e -config {apply_board_preset 1} $ps
configure $ps PSU__USE__M_AXI_GP0 $has_logic PSU__USE__M_AXI_GP1 0 PSU__USE__M_AXI_GP2 0 \
    PSU__USE__S_AXI_GP2 $has_logic PSU__USE__IRQ0 0 \
    PSU__FPGA_PL0_ENABLE 1 PSU__CRL_APB__PL0_REF_CTRL__FREQMHZ 100
# The FSBL then reads the kind of memory module from its EEPROM. The ZCU104's memory is soldered.
if {$has_memory_module} { configure $ps PSU_DYNAMIC_DDR_CONFIG_EN 1 }

if {$has_logic} {
    configure $ps PSU__MAXIGP0__DATA_WIDTH 32 PSU__SAXIGP2__DATA_WIDTH 64
    create_bd_cell -type module -reference kemsoc_zynq kem

    # An MMCM each, so that an awkward frequency for the engine cannot move the bus's.
    foreach {name mhz} [list bus_clock $bus_mhz engine_clock $engine_mhz] {
        add_ip clk_wiz $name PRIM_SOURCE No_buffer USE_RESET true RESET_TYPE ACTIVE_LOW \
            RESET_PORT resetn CLKOUT1_REQUESTED_OUT_FREQ $mhz
    }
    add_ip util_vector_logic both_locked C_OPERATION and C_SIZE 1
    add_ip proc_sys_reset resets
    add_ip smartconnect to_registers NUM_SI 1 NUM_MI 1
    add_ip smartconnect to_memory NUM_SI 1 NUM_MI 1

    wire ps/pl_clk0 bus_clock/clk_in1 engine_clock/clk_in1
    wire ps/pl_resetn0 bus_clock/resetn engine_clock/resetn resets/ext_reset_in
    wire bus_clock/clk_out1 ps/maxihpm0_fpd_aclk ps/saxihp0_fpd_aclk kem/aclk \
        to_registers/aclk to_memory/aclk resets/slowest_sync_clk
    wire engine_clock/clk_out1 kem/engine_clk
    wire bus_clock/locked both_locked/Op1
    wire engine_clock/locked both_locked/Op2
    wire both_locked/Res resets/dcm_locked
    wire resets/interconnect_aresetn to_registers/aresetn to_memory/aresetn
    wire resets/peripheral_aresetn kem/aresetn

    bus ps/M_AXI_HPM0_FPD to_registers/S00_AXI
    bus to_registers/M00_AXI kem/s_axi
    bus kem/m_axi to_memory/S00_AXI
    bus to_memory/M00_AXI ps/S_AXI_HP0_FPD
    assign_bd_address -offset $logic_base -range $logic_bytes \
        -target_address_space [get_bd_addr_spaces ps/Data] [get_bd_addr_segs kem/s_axi/reg0]
    assign_bd_address -offset 0 -range 0x80000000 \
        -target_address_space [get_bd_addr_spaces kem/m_axi] \
        [get_bd_addr_segs ps/SAXIGP2/HP0_DDR_LOW]
}

validate_bd_design
save_bd_design
generate_target all [get_files system.bd]
add_files -norecurse [make_wrapper -files [get_files system.bd] -top]
set_property top system_wrapper [current_fileset]
update_compile_order -fileset sources_1

launch_runs impl_1 -jobs 4
wait_on_run impl_1
if {[get_property PROGRESS [get_runs impl_1]] ne "100%"} {
    error "synthesis or implementation failed: see the logs in vivado/kemsoc.runs"
}
open_run impl_1
report_utilization -hierarchical -file utilization.rpt
report_timing_summary -file timing.rpt
if {$has_logic} {
    report_cdc -file crossings.rpt
    foreach check {-setup -hold} {
        if {[get_property SLACK [get_timing_paths $check]] < 0} {
            error "timing is not met: see timing.rpt, and lower --sys-clk-freq"
        }
    }
}
write_bitstream -force $name_of_build.bit
write_hw_platform -fixed -force $name_of_build.xsa

# load.tcl builds the FSBL anew for this hardware, and compares the stamp with its own project.
file delete -force fsbl
set stamp [open $name_of_build.stamp w]
puts $stamp $project_digest
close $stamp
