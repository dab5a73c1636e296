/** What Indonesian and Malay have in common. */
const MALAY = `ini itu tersebut sebuah suatu sesuatu setiap tiap semua segala seluruh beberapa banyak sedikit lain
  lainnya sang si masing berbagai pelbagai saya aku ku kamu mu kau engkau anda dia ia nya beliau kami kita kalian
  mereka diri sendiri yang apa apakah siapa mana berapa seseorang di ke dari daripada pada kepada dalam dengan untuk
  bagi buat oleh tentang mengenai terhadap antara atas bawah sejak hingga sehingga sampai tanpa melalui menurut selama
  selain sebagai secara seperti sebelum sebelumnya sesudah demi per dan atau serta tetapi tapi namun jika kalau
  apabila jikalau maka agar supaya sebab walau walaupun ketika saat sambil sementara lalu kemudian bagaimana mengapa
  kenapa adalah ada adanya akan telah sudah sedang masih belum pernah dapat harus mesti perlu ingin hendak menjadi
  jadi memiliki mempunyai punya melakukan dilakukan membuat kata katanya mengatakan tidak tak bukan jangan juga pula
  pun lah kah hanya lagi sangat amat sekali terlalu lebih paling kurang cukup agak hampir selalu sering bahkan memang
  mungkin begitu begini demikian sini situ sana sekarang kini nanti tadi terus tetap sama bersama satu dua tiga empat
  lima enam tujuh delapan sembilan sepuluh pertama kedua ketiga`;

/**
 * The languages of East and Southeast Asia. Chinese, Japanese and Thai are listed in the pieces that `Intl.Segmenter`
 * cuts, which are not always words. A Vietnamese token is a syllable, so those common in compound nouns are left out.
 */
export const EAST_ASIAN: Record<string, Record<string, string>> = {
  id: {
    shared: MALAY,
    own: `karena bahwa yaitu yakni bisa saja mau kapan setelah sekitar seorang merupakan maupun meski meskipun
      sedangkan kembali mulai para ujar ujarnya`,
    typed: `nggak ngga gak ga enggak gk tdk yg dgn dg utk dr dari krn karna udah udh sdh blm aja banget bgt sih deh
      dong kok nih tuh kan ya yah gue gua lu lo kalo tp jg lg sy gitu gini cuma emang`,
  },
  ja: {
    determiners: "この その あの どの こんな そんな あんな どんな ある すべて 全て 各 他 ほか いろいろ",
    pronouns: `これ それ あれ どれ ここ そこ あそこ どこ こちら そちら どちら これら それら 私 わたし 僕 俺 あなた 彼
      彼女 彼ら 我々 たち 達 自分 誰 だれ 何 なん いつ なぜ どう こう そう みんな`,
    particles: `は が を に へ と で の も や か ね よ な わ から まで より ので けど けれど けれども ながら つつ だけ
      しか ばかり ほど くらい ぐらい など こそ さえ でも とか たり だり って なら ずつ では かも について における
      において により による によって に対して に対する に関して に関する として とともに にとって という といった`,
    formalNouns: "こと もの ため よう ところ わけ はず ほう とき 事 為 方 時 際 的 等 中 上 後 前 さん ちゃん 氏",
    conjunctions: `そして しかし また または あるいは および 及び さらに だから ですが ただ ただし なお つまり
      ところが それから それでも そこで すると だが 一方 なので`,
    auxiliaries: `だ です ます まし ない なく なか ず ぬ たい たく たら れる られる せる させる らしい みたい あり
      あっ いる いま てい おり おる しまう しま くだ さい ありま しょう せん ろう まっ とい`,
    lightVerbs: `する した しない しよう なる なり できる でき 出来る 出来 いう 言う 言 思う 思い 思 いく 行 くる きた
      来 やる 行う`,
    adverbs: `とても かなり もっと もう まだ すでに 既に ずっと ちょっと 少し あまり ほとんど やはり やっぱり よく
      まず すぐ 特に 全く まったく 本当に たくさん 約 最も 再び`,
    numerals: "一 二 三 四 五 六 七 八 九 十 一つ ひとつ 二つ 第",
    joined: `その他 そのため その後 こんなに そんなに これから これまで これらの それらの それに それで それでは
      それなり どこか 誰か 何と 何で 何でも なんと なんで なんか なんて いつも なぜか なぜなら どうも どういう
      こうした こういう そうした そういう そうだ 他の ほかに しかも しかしながら ものの ことに ところで っていう
      だけど だって ですから 一方で いまだ なかなか もっとも もう少し まだまだ あまりに まずは ちゃんと よって とおり
      ほうが`,
  },
  ko: {
    determiners: "이 그 저 이런 그런 저런 어떤 어느 무슨 모든 각 여러 다른 몇 아무 이러한 그러한",
    pronouns: `나 나는 나를 나의 나도 난 내 내가 저는 저도 저를 저의 제 제가 저희 너 너는 네 네가 당신
      {우리,그,그녀}{,는,가,를,의,도,에게} 그들{,은,이,을,의} {이것,그것}{,은,이,을,도} 이거 그거 이게 그게 이건 그건
      이는 이를 이에 이들 여기 거기 저기 누구 누가 무엇 뭐 어디 언제 자기 자신{,의,이,을}`,
    boundNouns: `것{,은,이,을,도,으로,이다,입니다} 거 게 건 걸 수 수도 수가 등{,을,이,의,에,은} 때 때문{,에,이다} 중
      뿐 듯 만큼 데 줄 바 적 대로`,
    particles: `은 는 가 을 를 에 의 와 과 도 로 으로 에서 에게 부터 까지 보다 처럼 만 라고 이라고 고 며 대한 대해
      대해서 위한 위해 위해서 통해 따라 따르면 관한 의해 비해 인해`,
    conjunctions: `그리고 그러나 하지만 그런데 근데 그래서 그러면 그럼 그래도 그러므로 따라서 또 또는 또한 혹은 및 즉
      게다가 한편 다만 만약 왜냐하면`,
    auxiliaries: `이다 입니다 이었다 였다
      {있,없,않,같}{다,는,고,어,어요,아,아요,어서,아서,습니다,었다,았다,을,은,으면,지만,는데,네요,음,이,다고,으며}
      아니 아니다 아니라 아닌 아니고 아닙니다 싶다 싶은 싶어요`,
    lightVerbs: `하다 한다 하는 하고 하며 하면 하지 하여 하게 하기 할 한 해 해서 해요 해도 해야 했다 했고 했는데
      했어요 했습니다 합니다 되다 된다 되는 되고 되어 되면 된 될 돼 됐다 되었다 됩니다 말했다 밝혔다`,
    adverbs: `안 못 더 덜 가장 제일 매우 아주 너무 정말 진짜 참 좀 조금 많이 잘 다 모두 다시 이미 아직 벌써 바로 곧
      항상 늘 자주 거의 그냥 특히 역시 함께 이제 지금 왜 어떻게 이렇게 그렇게 별로 전혀 꼭 딱 엄청 넘`,
    numerals: "하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉 두 세 첫",
  },
  ms: {
    shared: MALAY,
    own: `kerana bahawa iaitu ialah boleh sahaja mahu bila selepas semasa manakala sekiranya mahupun samada tiada awak
      baginda berkenaan menerusi berikutan sebarang sesetengah usah lapan berkata`,
    typed: "nak je dah tu ni kat yg dgn utk",
  },
  th: {
    determiners: "นี้ นั้น โน้น นี่ นั่น ทุก บาง แต่ละ ทั้ง ทั้งหมด หลาย อื่น อื่นๆ ต่างๆ ใด เหล่า มาก น้อย ๆ ดัง",
    pronouns: "ผม ฉัน ดิฉัน เรา คุณ ท่าน เธอ เขา เค้า มัน พวก ตน ตนเอง เอง กัน ใคร อะไร ไหน ที่ ซึ่ง อัน ตัว",
    prepositions: `ของ ใน บน ใต้ จาก ถึง กับ แก่ แด่ ต่อ โดย ด้วย เพื่อ สำหรับ ตาม ระหว่าง ตั้งแต่ จน ก่อน หลัง เกี่ยว
      ภายใน นอกจาก แห่ง ณ`,
    conjunctions: "และ หรือ แต่ ว่า ถ้า หาก เพราะ เนื่องจาก จึง เมื่อ ขณะ แม้ ก็ เช่น ส่วน อย่างไร ทำไม",
    auxiliaries: "เป็น คือ อยู่ มี ได้ จะ กำลัง เคย แล้ว ต้อง ควร อาจ คง สามารถ ถูก ให้ ไว้ อยาก ไม่มี ไม่ใช่ ใช่",
    lightVerbs: "ไป มา ทำ ทำให้ เอา ขึ้น ลง ออก เข้า กล่าว บอก รับ",
    particles: "การ ความ อย่าง ครับ ค่ะ คะ นะ จ้า ไหม มั้ย ล่ะ สิ เลย หน่อย นะคะ ไง",
    adverbs: "ไม่ มิ อย่า ยัง อีก แค่ เพียง เท่านั้น กว่า ที่สุด สุด ค่อย เกือบ เสมอ จริงๆ มากๆ ประมาณ ค่อน",
    numerals: "หนึ่ง สอง สาม สี่ ห้า หก เจ็ด แปด เก้า สิบ แรก",
    joined: `ทั้งนี้ ดังนี้ นั้นๆ ทุกๆ หลายๆ ใดๆ นี่เอง นั่นเอง มากกว่า ที่ไหน โดยที่ จนถึง จนกว่า แม้แต่ แม้ว่า
      หากว่า ก็ตาม ก็ได้ ได้แก่ เป็นการ ทำการ ทำได้ มิได้ เข้าไป มายัง ค่อยๆ สุดๆ`,
  },
  vi: {
    determiners: "các những mỗi mọi từng này đó kia ấy nọ đây đấy nào nhiều ít vài cả tất mấy khác cái chiếc",
    pronouns: "tôi tao tớ mình ta chúng mày nó họ hắn ai gì đâu nhau",
    prepositions: "của ở tại trong ngoài trên dưới giữa với về cho từ đến tới bởi theo qua vào trước sau bằng",
    conjunctions: "và hoặc hay nhưng mà thì nếu vì nên do để rằng khi tuy dù như vậy sao",
    auxiliaries: "là có được bị đã đang sẽ vừa sắp phải cần muốn hãy",
    lightVerbs: "làm đi ra lên xuống nói",
    adverbs: `không chẳng chưa đừng chả rất quá lắm khá hơi hơn nhất cũng vẫn còn đều chỉ lại nữa rồi luôn ngay cùng
      thật hết khoảng`,
    particles: "à ạ ơi nhé nha nhỉ chứ thôi sự",
    numerals: "một hai ba bốn sáu bảy tám chín mười",
    typed: "ko k dc đc khong duoc rat",
  },
  zh: {
    determiners: `这 那 哪 此 该 其 各 每 某 另 本 这个 那个 哪个 这些 那些 哪些 这种 那种 这样 那样 这么 那么 这次
      此次 这位 那是 这里 那里 哪里 这儿 那儿 哪儿 这边 那边 各个 各种 某些 其他 其它 其中 其余 另外 别的 所有 一切
      任何 全部 整个 一些 有些 许多 很多 不少 更多 多少 一点 有点 一下 多 些 几 几个`,
    pronouns: `我 你 妳 您 他 她 它 咱 们 我们 你们 他们 她们 它们 咱们 我的 你的 他的 她的 它的 自己 大家 别人 人家
      彼此 谁 啥 什么 怎 怎么 怎样 如何 为何 为什么 何 如此 有人 我是 你是 他是 她是 我要 我在 我也 他在`,
    prepositions: `在 于 从 自 到 至 向 往 对 给 为 被 把 将 让 使 由 以 跟 同 比 按 据 对于 关于 由于 为了 除 除了
      按照 根据 通过 经过 随着 作为 至于 位于 来自 当`,
    localizers: `上 下 中 里 内 外 前 后 间 时 之前 之后 之间 之中 之一 之下 以上 以下 以前 以后 以来 以内 以外 当中
      里面 左右 时候 的话`,
    conjunctions: `和 与 及 或 而 且 并 但 却 则 因 若 如 虽 即 既 以及 或者 或是 还是 而且 并且 但是 可是 不过 然而
      而是 因为 所以 因此 因而 从而 于是 如果 要是 假如 虽然 尽管 即使 无论 不论 不管 只要 只有 除非 否则 不但 不仅
      然后 此外 同时 甚至 既然 例如 比如`,
    auxiliaries: `是 有 没 没有 无 会 能 可 要 想 应 须 可以 能够 可能 应该 应当 必须 需要 将会 不是 不会 不能 不要
      不可 不用 不得 是否 能否 是不是 就是 也是 都是 只是 还有 也有 都有 也不 都不 并不 并非 从未 从不 尚未 只能 才能
      就要 也能 就在 是在 的是 不再 不太 不了`,
    particles: "的 地 得 之 所 者 了 着 过 吗 呢 吧 啊 呀 啦 哦 嘛 哇 喔 么 等 等等 而已 似的",
    adverbs: `不 未 别 非 勿 也 都 就 才 又 再 还 仍 已 曾 正 刚 很 太 更 最 挺 较 只 仅 均 皆 亦 便 约 共 已经 曾经
      正在 即将 仍然 依然 一直 总是 从来 非常 十分 特别 比较 更加 相当 几乎 大约 也许 或许 其实 确实 真的 当然 一定
      一起 一样 再次 现在 目前 当时 后来 到底 究竟 竟 竟然 尤其 越来越 越 总`,
    lightVerbs: "说 称 做 来 去 用 出 起 成 成为 进行 表示 认为 觉得 起来 出来 下来 来说 有了 到了",
    numerals: "一 二 两 三 四 五 六 七 八 九 十 第 个 位 种 次 一个 一种 一次 一位 一名 三大 第一 第二 第三",
    joined: `这时 那时 那就 那位 那一 哪有 哪能 哪位 此后 此时 其次 各自 各位 每次 每一 某种 某一 另一 另有 本来 本次
      多么 多个 多种 多次 几次 我有 我没 我能 我想 我不 我又 我还 我只 我来 我去 我把 我被 你在 你有 你会 你要 你想
      妳们 妳的 他有 他要 他不 她在 她不 它是 谁是 谁在 谁能 何时 在此 在于 在内 从此 从中 自此 自从 至此 至少 往往
      为此 将要 使得 由此 以此 以为 以便 跟着 据此 据说 据称 当前 前后 前者 后者 与其 及其 而不 而又 并无 但在 但有
      若是 即是 即可 即便 既是 是不 有时 有所 有着 没能 没了 可不 要么 要不 之内 之外 所以 所能 过于 等于 不该 不在
      不到 不如 不想 不曾 不只 不得不 未能 未曾 也在 也没 也要 也就 都在 都没 都会 都能 都要 都很 就此 就把 就有 就不
      才是 才有 又是 又有 再也 再说 还想 仍在 仍是 仍有 已有 已是 曾在 正是 正如 刚才 刚刚 很是 很有 太多 太过 更是
      最多 最为 最后 只在 只为 只想 仅仅 便是 总之 总共 做出 做了 用于 出了 一再 一共 一时 两次 三次 两者 十一 十二
      第四 第五`,
    traditional: `這 該 這個 那個 哪個 這些 這種 那種 這樣 那樣 這麼 那麼 這次 這位 這是 這裡 那裡 哪裡 這兒 那兒 哪兒
      這邊 那邊 每個 各個 各種 其餘 整個 許多 一點 有點 幾 幾個 們 我們 你們 他們 她們 它們 咱們 別人 誰 甚麼 怎麼
      怎樣 怎麼樣 為何 為甚麼 於 從 對 給 為 將 讓 據 對於 關於 由於 為了 根據 通過 經過 隨著 作為 至於 位於 來自 當
      內 後 間 時 之後 之間 以後 以來 以內 當中 裡面 時候 與 並 卻 則 雖 還是 並且 不過 因為 從而 於是 雖然 儘管 無論
      不論 否則 不僅 然後 同時 沒 沒有 無 會 應 須 能夠 應該 應當 必須 將會 不會 有沒有 還有 並不 並非 並未 從未 從不
      就會 也會 還要 還會 還在 還沒 是個 著 過 嗎 麼 別 還 剛 較 僅 約 已經 曾經 即將 總是 從來 特別 比較 相當 幾乎
      大約 也許 或許 其實 確實 當然 一樣 現在 當時 後來 越來越 總 說 稱 來 成為 進行 認為 覺得 起來 出來 下來 來說 兩
      個 種 一個 兩個 三個 一種 這時 那時 這一 這就 哪種 此後 此時 每當 某個 某種 本來 多麼 多個 多種 幾次 幾十 我沒
      我還 我來 我會 你會 你說 妳們 您們 他說 誰是 誰在 誰能 何時 在於 在內 從此 從中 自從 為此 將要 以為 跟著 據此
      據說 據稱 當前 前後 後者 與其 並無 並沒 卻是 則是 有著 沒能 沒了 要麼 之內 過於 等於 不該 也沒 都沒 都會 才會
      再說 還能 還不 還未 還想 剛才 剛剛 太過 更為 最為 最後 只為 僅僅 總之 總共 用於 一時 兩次 兩種 三種 兩者 裡 裏
      爲 祂 牠`,
  },
};
