// Stand-ins for the ECP5's clock and reset primitives. Nothing else in a project is replaced.

// Passes its input through: the harness drives the clock pin at the system's frequency.
module EHXPLLL #(
    parameter CLKFB_DIV = 1, CLKI_DIV = 1, FEEDBK_PATH = "",
    parameter CLKOP_CPHASE = 0, CLKOP_DIV = 1, CLKOP_ENABLE = "", CLKOP_FPHASE = 0,
    parameter CLKOS_CPHASE = 0, CLKOS_DIV = 1, CLKOS_ENABLE = "", CLKOS_FPHASE = 0
) (
    input CLKI, RST, STDBY,
    output CLKOP, CLKOS, LOCK
);
    reg [3:0] settling = 0;
    always @(posedge CLKI) settling <= RST ? 4'd0 : settling + {3'd0, !LOCK};
    assign LOCK = &settling;
    assign CLKOP = CLKI;
    assign CLKOS = 0;
endmodule

// A flip-flop with a preset, which is taken at the clock's edge because that simulates faster.
module FD1S3BX (
    input CK, D, PD,
    output reg Q = 1
);
    always @(posedge CK) Q <= PD | D;
endmodule
