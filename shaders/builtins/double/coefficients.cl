// Constants and polynomials, written by `npm run coefficients` from scripts/coefficients/fits/double.ts.

#define __WIDE_PI __wide_of(0xc90fdaa22168c235ul, 1, false)
#define __WIDE_LN2 __wide_of(0xb17217f7d1cf79acul, -1, false)
#define __WIDE_LOG2_E __wide_of(0xb8aa3b295c17f0bcul, 0, false)
#define __WIDE_LOG2_10 __wide_of(0xd49a784bcd1b8afeul, 1, false)
#define __WIDE_LOG10_2 __wide_of(0x9a209a84fbcff799ul, -2, false)
#define __WIDE_THIRD __wide_of(0xaaaaaaaaaaaaaaabul, -2, false)

// (2^x - 1) / x; error 2^-55.7.
#define __POWER_COUNT 11
#define __POWER_SMALL 10
__constant long __POWER_TERMS[] = {
    0x7a32ce97l, 0x798173565l, 0x6d496811dbl, 0x58aff52de0fl, 0x3ff97f83d7e6l, 0x286122612afbfl, 0x15d87fe78b20eel,
    0x9d955b7dd0f224l, 0x38d611ae09411c0l, 0xf5fdeffc162cc21l, 0x2c5c85fdf473de73l,
};

// log2((1 + x) / (1 - x)) / 2x, in x^2; error 2^-65.5.
#define __LOGARITHM_COUNT 9
#define __LOGARITHM_SMALL 8
__constant long __LOGARITHM_TERMS[] = {
    0x62223918fe535f7l, 0x61d7b64c2d7b41cl, 0x71a8e8dc4bc60c0l, 0x864d2b084523a2bl, 0xa4258a2ae564700l,
    0xd30bb15375cf994l, 0x12776c50efa0d233l, 0x1ec709dc3a03fbdcl, 0x5c551d94ae0bf85el,
};

// sin(pi x) / 4x, in x^2; error 2^-61.7.
#define __SINE_COUNT 9
#define __SINE_SMALL 8
__constant long __SINE_TERMS[] = {
    0xce8da25e12l, -0x16f7974c78a3l, 0x1e8f35e8cdb49l, -0x1e3074ddcddcecl, 0x15078348518810el, -0x9969667313a9670l,
    0x28cd78ceeb54db3fl, -0x52aef39896f948b8l, 0x3243f6a8885a308cl,
};

// 4 atan(x) / (pi x), in x^2; error 2^-58.8.
#define __ANGLE_COUNT 12
#define __ANGLE_SMALL 11
__constant long __ANGLE_TERMS[] = {
    -0x166eadcc34696eal, 0x30c7d1cb8c7144bl, -0x415cfe49ef78705l, 0x4c2b04af278a13al, -0x56dcd55a0125a86l,
    0x6449b41ff39beb2l, -0x7686dddb8ce96e7l, 0x90ddc9bf3e058a5l, -0xba41bac5440a111l, 0x104c26be3abb5e40l,
    -0x1b2995e7b7b5bb8bl, 0x517cc1b727220a8al,
};

// erf(x) / x, in x^2; error 2^-57.2.
#define __ERROR_COUNT 7
#define __ERROR_SMALL 6
__constant long __ERROR_TERMS[] = {
    0x1ec22aa6f0f45l, -0xe0045d76f6d70l, 0x5596e6ae2a1144l, -0x1b82ce2cc192760l, 0x738bc86804f17e1l,
    -0x1812746b03792abal, 0x48375d410a6db428l,
};

// erfc(x) e^(x^2) (x + 4) / 4, in (x - 4) / (x + 4); error 2^-58.0.
#define __TAIL_COUNT 23
#define __TAIL_SMALL 20
__constant long __TAIL_TERMS[] = {
    0x476f7ae3l, -0x15f1637dl, -0x42205eaa5l, 0xa878d0d6l, 0x213f6039a1l, -0x14e3763210l, -0xe310307d64l,
    0x17eca5e702el, 0x4ec19623339l, -0x13c72a37b552l, -0x3cfcad30ce2l, 0xb966e68b81eal, -0x1dd28475c936dl,
    -0x1269b55ad8cc2l, 0x1908f4729f08b7l, -0x6c03014aa6f5a7l, 0x138dbd2c8d9b07bl, -0x2c8bfb1497e7969l,
    0x54b2b08dc40be82l, -0x8a75658d6817023l, 0xc5f1016936380cfl, -0xf9ff18f65a4dffdl, 0x118932bf08e15444l,
};

// x! / ((x + 1) / e)^(x + 1/2), in (x - 2) / (x + 2); error 2^-59.2.
#define __FACTORIAL_COUNT 22
#define __FACTORIAL_SMALL 21
__constant long __FACTORIAL_TERMS[] = {
    -0x41f4251l, 0xc045233l, -0xe36d3c1l, 0x2eec04d3l, -0xc65cb52fl, 0x25c2d4435l, -0x6ff4d1bf5l, 0x15ad2fe036l,
    -0x4366a8ba90l, 0xd12dae6ca0l, -0x28b4ce0ffbbl, 0x7f1b9fadb75l, -0x18e28f53e531l, 0x4e59c79bb6d0l, -0xf7c7ac8f3457l,
    0x31395306f414cl, -0x9dfab63c8b38el, 0x1fed345952b65bl, -0x6644a4c67853e8l, 0x13d3ad5f515bde2l, -0x3aa6cbff56cc7eal,
    0x64086ed31e95b4d5l,
};

// lgamma(1 + x) / x, then lgamma(2 + x) / x; error 2^-56.8 and error 2^-65.2.
#define __GAMMA_ZEROS_COUNT 11
#define __GAMMA_ZEROS_SMALL 10
__constant long __GAMMA_ZEROS_TERMS[] = {
    -0x5de686f3915667al, 0x676c92ffac2a755l, -0x7200fa1a6193b47l, 0x8084aecc9fdd203l, -0x9381d11c812c720l,
    0xada065ef998d6b6l, -0xd45ce0bd53d0229l, 0x1151322ac6b03a6al, -0x19a4d55beab2c046l, 0x34a34cc4a60fb514l,
    -0x24f119f8df6c31eal, -0xb8bf8f8a4d39l, 0x1a21401e94c71l, -0x3a80580911e59l, 0x859b4909360edl, -0x138ac5b79291f2l,
    0x2f5badd61d66bcl, -0x79013f0868ccael, 0x151322ac7d83613l, -0x44f8006955d80bbl, 0x14a34cc4a60fa647l,
    0x1b0ee6072093ce17l,
};

// The bits of 1 / (2 pi), from 96 places before the point.
__constant uint __TURNS_PER_RADIAN[] = {
    0x0u, 0x0u, 0x0u, 0x28be60dbu, 0x9391054au, 0x7f09d5f4u, 0x7d4d3770u, 0x36d8a566u, 0x4f10e410u, 0x7f9458eau,
    0xf7aef158u, 0x6dc91b8eu, 0x909374b8u, 0x1924bbau, 0x82746487u, 0x3f877ac7u, 0x2c4a69cfu, 0xba208d7du, 0x4baed121u,
    0x3a671c09u, 0xad17df90u, 0x4e64758eu, 0x60d4ce7du, 0x272117e2u, 0xef7e4a0eu, 0xc7fe25ffu, 0xf7816603u, 0xfbcbc462u,
    0xd6829b47u, 0xdb4d9fb3u, 0xc9f2c26du, 0xd3d18fd9u, 0xa797fa8bu, 0x5d49eeb1u, 0xfaf97c5eu, 0xcf41ce7du, 0xe294a4bau,
    0x9afed7ecu, 0x47e35742u, 0x1580cc11u,
};
